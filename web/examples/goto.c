// The goto enters the loop in
// its middle: a second entry.
void show(int *items, int count)
{
  int i = 0;
  if (count > 0)
    goto first;
  while (i < count) {
    print(", ");
  first:
    print(items[i]);
    i++;
  }
}
