#> with ../../examples/nbody.ks

#> break pull
#> run => pull
#> print other => {x = 4, y = 0, vx = 0, vy = 5, mass = 0.5}
#> step => distance
#> finish => returning 4
#> frame 1
#> print bodies[2].x => -25
#> print distance(bodies[1], bodies[2]) => 29
#> delete
#> watch steps
#> continue => advance
#> print bodies[1].y => 0.005
#> delete
#> break energy
#> continue => energy
#> print steps => 1000
