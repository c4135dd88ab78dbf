// The goto enters the loop in its middle,
// so the cycle has two entries.
void print_list(int *items, int count)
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
