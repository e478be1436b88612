(* A tree, for a compiler that writes only line tables. *)
type tree = Leaf | Node of tree * int * tree

let rec insert value = function
  | Leaf -> Node (Leaf, value, Leaf)
  | Node (left, own, right) when value < own -> Node (insert value left, own, right)
  | Node (left, own, right) -> Node (left, own, insert value right)

let rec size = function Leaf -> 0 | Node (left, _, right) -> size left + 1 + size right
let () = print_int (size (List.fold_right insert [ 3; 1; 2 ] Leaf))
