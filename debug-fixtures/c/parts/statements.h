light++; // @included
