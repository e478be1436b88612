#> with ../../examples/matrix.ks

#> break multiply
#> run => multiply
#> print points => {{0, 0, 1}, {1, 1, 1}, {2, 4, 1}}
#> print transform => {{0, 1, 0}, {-1, 0, 0}, {10, 20, 1}}
#> next 3
#> locals => product, points, transform, row = 0, column = 0, sum = 0
#> finish => turn
#> print turned[2] => {6, 22, 1}
#> continue => exit 0
