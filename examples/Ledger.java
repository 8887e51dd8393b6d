/**
 * The program that ledger.trace records. It ends with 81 live objects: the array of accounts, and
 * 16 accounts with a history of two entries and their two memos each.
 */
public final class Ledger {
  private static final int ACCOUNTS = 16;
  private static Account[] accounts;

  private Ledger() {}

  private static final class Account {
    long balance = 100;
    Entry newest;

    /** An entry points back to its account, so the live heap has cycles. */
    final class Entry {
      final long[] memo = new long[12];
      Entry older = newest;
    }

    void book(long amount) {
      Entry entry = new Entry();
      if (balance + amount < 0)
        throw new IllegalStateException();
      balance += amount;
      entry.memo[0] = amount;
      if (newest != null)
        newest.older = null;
      newest = entry;
    }
  }

  public static void main(String[] arguments) {
    Account[] opened = new Account[ACCOUNTS];
    for (int i = 0; i < ACCOUNTS; ++i) opened[i] = new Account();
    accounts = new Account[ACCOUNTS];
    System.arraycopy(opened, 0, accounts, 0, ACCOUNTS);

    int refused = 0;
    for (int i = 0; i < 120; ++i) {
      int amount = i % 11 == 0 ? 1000 : i % 7;
      try {
        accounts[i % ACCOUNTS].book(-amount);
        accounts[i * 5 % ACCOUNTS].book(amount);
      } catch (IllegalStateException overdrawn) {
        ++refused;
      }
    }
    System.out.println(refused + " transfers were refused");
  }
}
