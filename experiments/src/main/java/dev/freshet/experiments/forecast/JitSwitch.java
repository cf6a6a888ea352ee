package dev.freshet.experiments.forecast;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * Switches the JVM's optimizing compiler off. In a service's first minutes it takes most of a core, and in one
 * that has run for long it is idle. With it off after a warm-up, a short run is steady too, and keeps its fast code.
 */
final class JitSwitch {
    private JitSwitch() {}

    static void rest(Path scratchFile) throws IOException, JMException {
        Files.writeString(scratchFile, "[{match: \"*.*\", c2: {Exclude: true}}]");
        command("compilerDirectivesAdd", scratchFile.toString());
    }

    private static void command(String name, String... arguments) throws JMException {
        ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"),
                        name,
                        new Object[] {arguments},
                        new String[] {String[].class.getName()});
    }
}
