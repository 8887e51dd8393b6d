package pimgc;

import java.io.IOException;
import java.io.PrintWriter;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Writes the trace. An object's `a` line comes when a chosen class first meets it. */
public final class Recorder {
  private static final Ids IDS = new Ids();
  private static final Map<Field, Integer> STATICS = new HashMap<>();
  private static final ThreadLocal<Calls> CALLS = ThreadLocal.withInitial(Calls::new);
  private static PrintWriter trace;
  private static int threads;

  /** One thread's calls, each with the ids in its local variables. */
  private static final class Calls {
    final int thread = threads++;
    final Deque<Map<Integer, Long>> frames = new ArrayDeque<>();
  }

  private Recorder() {}

  static void open(Path file) throws IOException {
    trace = new PrintWriter(Files.newBufferedWriter(file));
    trace.println("% pimgc trace");
    Runtime.getRuntime().addShutdownHook(new Thread(Recorder::close));
  }

  private static synchronized void close() {
    if (!trace.checkError())
      trace.println("% end");
    trace.close();
  }

  public static synchronized void enter() {
    CALLS.get().frames.push(new TreeMap<>());
  }

  public static synchronized void leave() {
    for (long id : CALLS.get().frames.pop().values()) root('-', id);
  }

  public static synchronized void hold(Object object, int local) {
    long id = idOf(object);
    Long old = CALLS.get().frames.element().put(local, id);
    root('+', id);
    if (old != null)
      root('-', old);
  }

  public static synchronized void allocated(Object object) {
    idOf(object);
  }

  public static synchronized void storedField(
      Object object, Object value, Class<?> owner, String name) {
    int slot = Shape.of(owner).slotOf(name);
    if (slot >= 0)
      store(idOf(object), slot, idOf(value));
  }

  public static synchronized void storedStatic(Object value, Class<?> owner, String name) {
    Field field = Shape.of(owner).field(name);
    if (field == null)
      return;
    STATICS.putIfAbsent(field, STATICS.size());
    line('c',
        "C" + Shape.of(field.getDeclaringClass()).number + " F" + STATICS.get(field) + " O"
            + idOf(value));
  }

  public static synchronized void storeElement(Object[] array, int index, Object value) {
    array[index] = value;
    store(idOf(array), index, idOf(value));
  }

  public static void arraycopy(Object from, int start, Object to, int first, int count) {
    System.arraycopy(from, start, to, first, count);
    if (!(to instanceof Object[]))
      return;
    synchronized (Recorder.class) {
      for (int i = first; i < first + count; ++i) store(idOf(to), i, idOf(((Object[]) to)[i]));
    }
  }

  /** A new object may already hold others, as a clone does. */
  private static long idOf(Object object) {
    if (object == null)
      return 0;
    Deque<Object> unscanned = new ArrayDeque<>();
    long id = meet(object, unscanned);
    while (!unscanned.isEmpty()) {
      Object parent = unscanned.pop();
      Object[] references = Shape.of(parent.getClass()).referencesOf(parent);
      for (int slot = 0; slot < references.length; ++slot) {
        Object child = references[slot];
        if (child != null)
          store(IDS.find(parent), slot, meet(child, unscanned));
      }
    }
    return id;
  }

  private static long meet(Object object, Deque<Object> unscanned) {
    long id = IDS.find(object);
    if (id != 0)
      return id;
    id = IDS.add(object);
    Shape shape = Shape.of(object.getClass());
    line('a',
        "O" + id + " S" + shape.bytesOf(object) + " N" + shape.referencesOf(object).length + " C"
            + shape.number);
    unscanned.push(object);
    return id;
  }

  private static void store(long parent, int slot, long child) {
    line('w', "P" + parent + " #" + slot + " O" + child);
  }

  private static void root(char operation, long id) {
    if (id != 0)
      line(operation, "O" + id);
  }

  private static void line(char operation, String tags) {
    trace.println(operation + " T" + CALLS.get().thread + " " + tags);
  }
}
