"""One module for each page of the manual that holds simulated figures."""
