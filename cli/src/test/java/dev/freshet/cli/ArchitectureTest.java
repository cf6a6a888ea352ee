package dev.freshet.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The module table of docs/internals/architecture.md. Maven would also let a module use whatever its dependencies do. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.freshet");

    @ParameterizedTest(name = "{0} uses {1}")
    @CsvSource(textBlock = """
            records,    records
            queueing,   queueing
            pipeline,   records
            formats,    records
            engine,     records pipeline
            regulator,  records
            connectors, records formats pipeline regulator
            warehouse,  records
            transport,  records
            services,   records warehouse transport
            adsa,       records pipeline engine formats warehouse transport services regulator connectors queueing
            lazy,       records formats
            cli,        records pipeline engine formats warehouse transport services regulator connectors adsa queueing lazy
            """)
    void aModuleUsesOnlyThoseBelowIt(String module, String allowed) {
        String[] packages = Stream.of((module + " " + allowed).split(" ", -1))
                .map(name -> "dev.freshet." + name + "..")
                .toArray(String[]::new);
        classes()
                .that()
                .resideInAPackage(packages[0])
                .should()
                .onlyDependOnClassesThat(JavaClass.Predicates.resideOutsideOfPackage("dev.freshet..")
                        .or(JavaClass.Predicates.resideInAnyPackage(packages)))
                .check(PRODUCT);
    }

    @Test
    void theEngineHasNoSocketsAndNoJdbc() {
        noClasses()
                .that()
                .resideInAPackage("dev.freshet.engine..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.net..", "java.sql..", "io.netty..")
                .check(PRODUCT);
    }

    /** The Flink job's jar holds the client, but neither Netty nor Jackson's data binding. */
    @Test
    void theServicesClientNeedsNothingOfTheServer() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.freshet.services.client..", "dev.freshet.services.soap..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.freshet.services", "dev.freshet.transport..", "io.netty..", "com.fasterxml.jackson..")
                .check(PRODUCT);
    }

    @Test
    void operatorsKnowNothingOfThreadsOrQueues() {
        noClasses()
                .that()
                .resideInAPackage("dev.freshet.engine.operators..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.util.concurrent.*", "dev.freshet.engine.flow..", "dev.freshet.engine.plan..")
                .check(PRODUCT);
    }

    @Test
    void theRunningPlanWritesOnlyThroughTheServices() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "dev.freshet.adsa.runtime..", "dev.freshet.adsa.updates..", "dev.freshet.adsa.log..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.sql..", "dev.freshet.warehouse.jdbc..")
                .check(PRODUCT);
    }

    @Test
    void modulesFormNoCycle() {
        slices().matching("dev.freshet.(*)..").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void packagesFormNoCycleAtAnyDepth() {
        slices().matching("dev.freshet.(**)").should().beFreeOfCycles().check(PRODUCT);
    }
}
