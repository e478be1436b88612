#> with ../../examples/sort.ks

#> break swap if i != j
#> run => swap
#> backtrace => swap < partition < sort < sort < show_sorted < main < ...
#> locals => a = {4, 8.25, 9.5, 17.75, 10, 5.25, 15.5, 21.75}, i = 4, j = 3
#> next => swap, swap
#> print a => {4, 8.25, 9.5, 17.75, 17.75, 5.25, 15.5, 21.75}
#> print kept => 10
#> finish => partition
#> print a[3] => 10
#> delete
#> continue => exit 0
