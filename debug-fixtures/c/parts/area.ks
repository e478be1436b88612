extern scale(x);

def area(width height)
  scale(width) * height; # @area
