# Quicksort, in place. An array is passed by reference, and knows its length.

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

def show_sorted(count: int)
  var numbers: double[count], i: int = 0 in
  (while i < count in
    numbers[i] = random_below(100) / 4 :
    i = i + 1) :
  print("before: ", numbers) :
  sort(numbers, 0, count - 1) :
  print("after:  ", numbers);

show_sorted(8);
