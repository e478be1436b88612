// Methods, closures, named results and goroutines.
package main

import "fmt"

type Shape interface{ Area() float64 }

type Box struct{ width, height float64 }

func (box *Box) Area() float64 { return box.width * box.height }

func divide(top, bottom int) (quotient int, rest int) {
	defer func() { rest += top }()
	return top / bottom, top % bottom
}

func escape(kept int, other string) *int {
	fmt.Println(other)
	return &kept
}

func main() {
	results := make(chan float64)
	shapes := map[string]Shape{"box": &Box{2, 3}}
	for name, shape := range shapes {
		go func(shape Shape) { results <- shape.Area() }(shape)
		fmt.Println(name, <-results)
	}
	quotient, rest := divide(7, 2)
	fmt.Println(quotient, *escape(rest, "rest"))
}
