/*@ requires n > 0 && \valid_read(a + (0 .. n - 1));
    assigns \nothing;
    ensures \forall integer j; 0 <= j < n ==> a[j] <= \result; */
int largest(const int *a, int n) {
  int best = a[0];
  /*@ loop invariant 1 <= i <= n;
      loop invariant \forall integer j; 0 <= j < i ==> a[j] <= best;
      loop assigns i, best;
      loop variant n - i; */
  for (int i = 1; i < n; i++)
    if (a[i] > best) best = a[i];
  return best;
}
