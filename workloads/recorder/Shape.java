package pimgc;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A class as a DPU would lay it out: an 8-byte head, and 4 bytes for a reference. */
final class Shape {
  private static final int HEAD_BYTES = 8;
  private static final Map<Class<?>, Integer> BYTES = Map.of(boolean.class, 1, byte.class, 1,
      char.class, 2, short.class, 2, long.class, 8, double.class, 8);
  private static final Map<Class<?>, Shape> KNOWN = new HashMap<>();

  final int number = KNOWN.size() + 1;
  private final Class<?> type;
  /** Stores to the fields that other classes declare are unseen, so those count as data. */
  private final List<Field> slots = new ArrayList<>();
  private final Map<String, Field> fields = new HashMap<>();
  private long bytes = HEAD_BYTES;

  private Shape(Class<?> type, Shape parent) {
    this.type = type;
    if (parent != null) {
      slots.addAll(parent.slots);
      fields.putAll(parent.fields);
      bytes = parent.bytes;
    }
    boolean isChosen = Agent.isChosen(type.getClassLoader(), type.getName());
    for (Field field : declaredFields()) {
      fields.put(field.getName(), field);
      if (Modifier.isStatic(field.getModifiers()))
        continue;
      bytes += BYTES.getOrDefault(field.getType(), 4);
      if (isChosen && !field.getType().isPrimitive() && field.trySetAccessible())
        slots.add(field);
    }
  }

  static Shape of(Class<?> type) {
    if (!KNOWN.containsKey(type)) {
      Shape parent = type.getSuperclass() == null ? null : of(type.getSuperclass());
      KNOWN.put(type, new Shape(type, parent));
    }
    return KNOWN.get(type);
  }

  /** The field that this name means in this class; null if reflection hides it. */
  Field field(String name) {
    return fields.get(name);
  }

  /** -1 for a field that counts as data. */
  int slotOf(String name) {
    return slots.indexOf(field(name));
  }

  long bytesOf(Object object) {
    if (!type.isArray())
      return bytes;
    return HEAD_BYTES
        + (long) Array.getLength(object) * BYTES.getOrDefault(type.getComponentType(), 4);
  }

  Object[] referencesOf(Object object) {
    if (object instanceof Object[])
      return (Object[]) object;
    Object[] references = new Object[slots.size()];
    try {
      for (int slot = 0; slot < references.length; ++slot)
        references[slot] = slots.get(slot).get(object);
    } catch (IllegalAccessException error) {
      throw new IllegalStateException(error);
    }
    return references;
  }

  private Field[] declaredFields() {
    try {
      return type.getDeclaredFields();
    } catch (LinkageError error) {
      System.err.println("record: the fields of " + type.getName() + " are not recorded: " + error);
      return new Field[0];
    }
  }
}
