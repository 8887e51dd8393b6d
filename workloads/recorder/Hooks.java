package pimgc;

import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.AdviceAdapter;
import org.objectweb.asm.commons.AnalyzerAdapter;

/** Adds the calls of the Recorder to one method. */
final class Hooks extends AdviceAdapter {
  private static final String OBJECT = "Ljava/lang/Object;";
  private static final String FIELD = "Ljava/lang/Class;Ljava/lang/String;";

  private final AnalyzerAdapter analyzer;
  /** A constructor has none until it has called its parent's. */
  private Label body;

  Hooks(AnalyzerAdapter analyzer, int access, String name, String descriptor) {
    super(ASM9, analyzer, access, name, descriptor);
    this.analyzer = analyzer;
  }

  @Override
  protected void onMethodEnter() {
    call("enter", "");
    int local = 0;
    if ((methodAccess & ACC_STATIC) == 0)
      holdArgument(local++);
    for (Type argument : getArgumentTypes()) {
      if (argument.getSort() >= Type.ARRAY)
        holdArgument(local);
      local += argument.getSize();
    }
    body = new Label();
    mv.visitLabel(body);
  }

  @Override
  protected void onMethodExit(int opcode) {
    if (opcode != ATHROW)
      call("leave", "");
  }

  /** Ends with a handler that lets the locals go when an exception leaves the method. */
  @Override
  public void visitMaxs(int stack, int locals) {
    if (body != null) {
      Label handler = new Label();
      mv.visitTryCatchBlock(body, handler, handler, null);
      mv.visitLabel(handler);
      mv.visitFrame(F_NEW, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
      call("leave", "");
      mv.visitInsn(ATHROW);
    }
    super.visitMaxs(stack, locals);
  }

  @Override
  public void visitVarInsn(int opcode, int local) {
    if (opcode == ASTORE && body != null && isInitialised(1)) {
      mv.visitInsn(DUP);
      hold(local);
    }
    super.visitVarInsn(opcode, local);
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    boolean isStore = opcode == PUTSTATIC || (opcode == PUTFIELD && isInitialised(2));
    boolean isSeen = isStore && Type.getType(descriptor).getSort() >= Type.ARRAY;
    if (isSeen)
      mv.visitInsn(opcode == PUTSTATIC ? DUP : DUP2);
    super.visitFieldInsn(opcode, owner, name, descriptor);
    if (!isSeen)
      return;
    mv.visitLdcInsn(Type.getObjectType(owner));
    mv.visitLdcInsn(name);
    if (opcode == PUTSTATIC) {
      call("storedStatic", OBJECT + FIELD);
    } else {
      call("storedField", OBJECT + OBJECT + FIELD);
    }
  }

  @Override
  public void visitInsn(int opcode) {
    if (opcode == AASTORE) {
      super.visitMethodInsn(INVOKESTATIC, "pimgc/Recorder", "storeElement",
          "([" + OBJECT + "I" + OBJECT + ")V", false);
    } else {
      super.visitInsn(opcode);
    }
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    boolean isCopy = owner.equals("java/lang/System") && name.equals("arraycopy");
    boolean leavesObject = name.equals("<init>") && hasCopyOfReceiver(descriptor);
    super.visitMethodInsn(opcode, isCopy ? "pimgc/Recorder" : owner, name, descriptor, isInterface);
    if (leavesObject)
      noteAllocated();
  }

  @Override
  public void visitIntInsn(int opcode, int operand) {
    super.visitIntInsn(opcode, operand);
    if (opcode == NEWARRAY)
      noteAllocated();
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    super.visitTypeInsn(opcode, type);
    if (opcode == ANEWARRAY)
      noteAllocated();
  }

  @Override
  public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
    super.visitMultiANewArrayInsn(descriptor, dimensions);
    noteAllocated();
  }

  /** The JVM lets no method see an object before its constructor has run. */
  private boolean isInitialised(int depth) {
    List<Object> stack = analyzer.stack;
    if (stack == null)
      return body != null;
    Object type = stack.get(stack.size() - depth);
    return type instanceof String || NULL.equals(type);
  }

  /** True after the usual `new` and `dup`. */
  private boolean hasCopyOfReceiver(String descriptor) {
    List<Object> stack = analyzer.stack;
    int receiver =
        stack == null ? 0 : stack.size() - (Type.getArgumentsAndReturnSizes(descriptor) >> 2);
    return receiver > 0 && stack.get(receiver) instanceof Label
        && stack.get(receiver) == stack.get(receiver - 1);
  }

  private void noteAllocated() {
    mv.visitInsn(DUP);
    call("allocated", OBJECT);
  }

  private void holdArgument(int local) {
    mv.visitVarInsn(ALOAD, local);
    hold(local);
  }

  private void hold(int local) {
    mv.visitLdcInsn(local);
    call("hold", OBJECT + "I");
  }

  private void call(String method, String parameters) {
    mv.visitMethodInsn(INVOKESTATIC, "pimgc/Recorder", method, "(" + parameters + ")V", false);
  }
}
