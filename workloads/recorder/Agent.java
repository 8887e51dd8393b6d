package pimgc;

import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.Arrays;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.AnalyzerAdapter;

/** Rewrites the chosen classes as they load, so that they tell the Recorder what they do. */
public final class Agent implements ClassFileTransformer {
  private static final String[] PACKAGES = System.getProperty("pimgc.packages", "").split(",");

  private Agent() {}

  public static void premain(String file, Instrumentation instrumentation) throws IOException {
    Recorder.open(Path.of(file));
    instrumentation.addTransformer(new Agent());
  }

  /** The JDK's classes cannot see the recorder, and it cannot record those that it runs on. */
  static boolean isChosen(ClassLoader loader, String name) {
    if (loader == null || loader == ClassLoader.getPlatformClassLoader())
      return false;
    if (name.matches("(pimgc|org\\.objectweb\\.asm|jdk)\\..*"))
      return false;
    return Arrays.stream(PACKAGES).anyMatch(
        one -> one.isBlank() || name.startsWith(one.trim() + "."));
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
    if (name == null || !isChosen(loader, name.replace('/', '.')))
      return null;
    try {
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      new ClassReader(bytes).accept(new Rewriter(name, writer), ClassReader.EXPAND_FRAMES);
      return writer.toByteArray();
    } catch (RuntimeException error) {
      System.err.println("record: " + name + " is not recorded: " + error);
      return null;
    }
  }

  private static final class Rewriter extends ClassVisitor {
    private final String owner;

    Rewriter(String owner, ClassVisitor next) {
      super(Opcodes.ASM9, next);
      this.owner = owner;
    }

    @Override
    public void visit(int version, int access, String name, String signature, String parent,
        String[] interfaces) {
      // The hooks load classes as constants, which older versions forbid.
      int major = version & 0xffff;
      super.visit(major < Opcodes.V1_5 ? Opcodes.V1_5 : version, access, name, signature, parent,
          interfaces);
    }

    @Override
    public MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      MethodVisitor next = super.visitMethod(access, name, descriptor, signature, exceptions);
      return new Hooks(
          new AnalyzerAdapter(owner, access, name, descriptor, next), access, name, descriptor);
    }
  }
}
