typedef int Unused;
