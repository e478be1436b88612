"""Other people's C programs as test input: how to fetch, build and exercise each."""
