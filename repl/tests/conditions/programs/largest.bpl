procedure Largest(a: [int]int, n: int) returns (best: int)
  requires n > 0;
  ensures (forall j: int :: 0 <= j && j < n ==> a[j] <= best);
{
  var i: int;
  best, i := a[0], 1;
  while (i < n)
    invariant (forall j: int :: 0 <= j && j < i ==> a[j] <= best);
  {
    if (a[i] > best) { best := a[i]; }
    i := i + 1;
  }
}
