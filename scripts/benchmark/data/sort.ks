# The quicksort of examples/sort.ks, on three million numbers.
def swap(a: double[], i: int, j: int)
  var kept = a[i] in
  a[i] = a[j] :
  a[j] = kept;

# Moves all that is less than `a[last]` in front of it, and gives its new index.
def partition: int (a: double[], first: int, last: int)
  var border = first, i = first in
  (while i < last in
    (if a[i] < a[last] then
      swap(a, i, border) :
      border = border + 1
    else 0) :
    i = i + 1) :
  swap(a, border, last) :
  border;

def sort(a: double[], first: int, last: int)
  if first >= last then 0 else
    var middle = partition(a, first, last) in
    sort(a, first, middle - 1) :
    sort(a, middle + 1, last);

def var seed: int = 7;

def random_below: int (limit: int)
  seed = (seed * 1103515245 + 12345) % 2147483648 :
  seed % limit;

def main()
  var numbers: double[3000000], i: int = 0 in
  (while i < len(numbers) in
    numbers[i] = random_below(1000000007) / 4 :
    i = i + 1) :
  sort(numbers, 0, len(numbers) - 1) :
  printd(numbers[1000000]);
