method Largest(a: array<int>) returns (best: int)
  requires a.Length > 0
  ensures forall j :: 0 <= j < a.Length ==> a[j] <= best
{
  best := a[0];
  var i := 1;
  while i < a.Length
    invariant 1 <= i <= a.Length
    invariant forall j :: 0 <= j < i ==> a[j] <= best
  {
    if a[i] > best { best := a[i]; }
    i := i + 1;
  }
}
