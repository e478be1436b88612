def again() 0;
def main() if again() then main() else 5;  #> Evaluated to 5.000000
