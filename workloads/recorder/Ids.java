package pimgc;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;

/** Numbers objects by identity, and keeps none of them alive. */
final class Ids {
  private final ReferenceQueue<Object> dead = new ReferenceQueue<>();
  private final Map<Key, Long> ids = new HashMap<>();
  private long last;

  /** 0 for an object that has none. */
  long find(Object object) {
    return ids.getOrDefault(new Key(object, null), 0L);
  }

  long add(Object object) {
    for (Object key = dead.poll(); key != null; key = dead.poll()) ids.remove(key);
    ids.put(new Key(object, dead), ++last);
    return last;
  }

  private static final class Key extends WeakReference<Object> {
    private final int hash;

    Key(Object object, ReferenceQueue<Object> queue) {
      super(object, queue);
      hash = System.identityHashCode(object);
    }

    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public boolean equals(Object other) {
      return this == other
          || (other instanceof Key && get() != null && get() == ((Key) other).get());
    }
  }
}
