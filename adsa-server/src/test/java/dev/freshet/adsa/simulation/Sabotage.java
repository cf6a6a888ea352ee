package dev.freshet.adsa.simulation;

import static net.bytebuddy.matcher.ElementMatchers.named;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.asm.MemberSubstitution;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.implementation.FixedValue;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.StubMethod;
import net.bytebuddy.pool.TypePool;

/** Loads Freshet and its simulation anew with some methods rewritten, so that the product needs no switches for it. */
final class Sabotage extends ClassLoader {
    private final ClassFileLocator files = ClassFileLocator.ForClassLoader.of(getParent());
    private final TypePool types = TypePool.Default.of(files);
    private final Map<String, byte[]> rewritten = new HashMap<>();

    Sabotage() {
        super(Sabotage.class.getClassLoader());
    }

    /** Makes a method do nothing. */
    Sabotage emptying(String type, String method) {
        return replacing(type, method, StubMethod.INSTANCE);
    }

    Sabotage returning(String type, String method, Object constant) {
        return replacing(type, method, FixedValue.value(constant));
    }

    /** Takes a method's calls of another out of it. */
    Sabotage skipping(String type, String method, String callee) {
        return rewrite(
                type,
                method,
                builder -> builder.visit(
                        MemberSubstitution.strict().method(named(callee)).stub().on(named(method))));
    }

    /** Runs seeds until one breaks a promise in words that match, and returns those; or what the runs found instead. */
    String firstFinding(String pattern, int seeds, Path folder) throws ReflectiveOperationException {
        var constructor = loadClass(Findings.class.getName()).getDeclaredConstructor(Path.class);
        constructor.setAccessible(true);
        LongFunction<?> findings = (LongFunction<?>) constructor.newInstance(folder);
        Set<String> others = new TreeSet<>();
        for (long seed = 0; seed < seeds; seed++) {
            String finding = (String) findings.apply(seed);
            if (finding.matches(pattern)) {

                return finding;
            }
            others.add(finding);
        }
        return others.toString();
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith("dev.freshet.")) {
            return super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try {
            byte[] code = rewritten.containsKey(name)
                    ? rewritten.get(name)
                    : files.locate(name).resolve();
            return defineClass(name, code, 0, code.length);
        } catch (IOException | IllegalStateException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    private Sabotage replacing(String type, String method, Implementation body) {
        return rewrite(type, method, builder -> builder.method(named(method)).intercept(body));
    }

    private Sabotage rewrite(String type, String method, UnaryOperator<DynamicType.Builder<?>> change) {
        var original = types.describe(type).resolve();
        assertThat(original.getDeclaredMethods().filter(named(method)))
                .as("%s.%s", type, method)
                .hasSize(1);
        try (DynamicType changed =
                change.apply(new ByteBuddy().redefine(original, files)).make()) {
            rewritten.put(type, changed.getBytes());
        }
        return this;
    }

    /** Runs among the rewritten classes, and answers in a type that both sides share. */
    private record Findings(Path folder) implements LongFunction<String> {
        @Override
        public String apply(long seed) {
            try {
                Simulation.run(seed, Storage.Kind.MODELLED, folder);
                return "nothing";
            } catch (AssertionError failure) {
                return failure.getCause() instanceof Violation violation
                        ? violation.getMessage()
                        : "a stop: " + failure.getCause();
            }
        }
    }
}
