# Arrays, structs, strings and globals.
def struct Point(x y);
def struct Shape(name: string, corners: Point[2], is_open: bool);
def struct Large(values: int[1000]);

def var size: int = 2, title = "shapes";
def var table: int[size + 1][size], unit = Point(1, 1);

def shift(p: Point, by) p.x = p.x + by;
def swapped: Point (p: Point) Point(p.y, p.x);
def total(rows: int[][])
  var sum = 0, i: int = 0 in
  (while i < len(rows) * len(rows[0]) in
    sum = sum + rows[int(i / len(rows[0]))][i % len(rows[0])] :
    i = i + 1) :
  sum;
def last(pair: double[2]) pair[1];

def starts_as_zeros()
  var shape: Shape, text: string, flags: bool[2], none: double[size - 2] in
  print(shape) :   #> Shape(name: "", corners: [Point(x: 0, y: 0), Point(x: 0, y: 0)], is_open: false)
  print("<", text, "> ", flags, " ", none, " ", len(shape.name)) :  #> <> [false, false] [] 0
  for round = 1, round < 2 in
    var fresh: double[2], heap: double[size] in
    print(fresh[0] + heap[0]) :   #> 0
    fresh[0] = heap[0] = 7;       #> 0

def copies_and_references()
  var a = unit, b = a, row: double[size], large: Large in
  shift(a, 5) :
  print(a, " ", b, " ", unit.x) :          #> Point(x: 6, y: 1) Point(x: 1, y: 1) 1
  a = swapped(a) :
  b = Point(b.y + 1, b.x) :
  shift(if a.x < b.x then a else b, 10) :
  print(a, " ", b) :                       #> Point(x: 11, y: 6) Point(x: 2, y: 1)
  row[1] = 3 :
  large.values[999] = 4 :
  (var copy = row, other = large in
    row[1] = 8 :
    large = Large() :
    print(copy, " ", last(row), " ", other.values[999], " ", large.values[999])) :  #> [0, 3] 8 4 0
  print((var inner = Point(3, 4) in inner).y, " ", swapped(unit).x);                #> 4 1

def grids()
  var fixed: int[2][3] in
  fixed[1][2] = 5 :
  (for i = 0, i < len(table) - 1 in table[i][1] = int(i) + 1) :
  table[0] = table[2] :
  print(table, " ", total(table), " ", total(fixed));  #> [[0, 3], [0, 2], [0, 3]] 8 5

def strings()
  print("a\tb\\ \"c\" # not a comment") :              #> a	b\ "c" # not a comment
  title = "größe %d" :
  print(title, " ", len(title), " ", title == "größe %d", " ", title != "x");  #> größe %d 10 true true

starts_as_zeros() : copies_and_references() : grids() : strings();  #> Evaluated to 0.000000
size;                                                               #> Evaluated to 2
unit;                                                               #> Evaluated to Point(x: 1, y: 1)
