# Three variables named `price`. A debugger shows the one that the next line will use.

def total(price count)
  var price = price * count in
  var discount = if count > 9 then 0.1 else 0 in
  (var price = price * (1 - discount) in
    printd(price)) :
  price;

total(2.5, 12);
