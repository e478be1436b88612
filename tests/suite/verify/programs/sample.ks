def binary |> 5 (low high) low + high

def area(width height)
  var result = width * height in
  (var extra = result |> 2 in
     printd(extra)) :
  if result < 9 then
    result
  else
    0

area(3, 4)
