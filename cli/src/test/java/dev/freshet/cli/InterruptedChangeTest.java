package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.adsa.change.PendingChange;
import dev.freshet.adsa.change.PlanChangeOrder;
import dev.freshet.adsa.deploy.DataFolder;
import dev.freshet.adsa.deploy.Deployment;
import dev.freshet.adsa.node.ChangeRequest;
import dev.freshet.adsa.node.StagingArea;
import dev.freshet.engine.change.safety.PlanChange;
import dev.freshet.engine.plan.Plan;
import dev.freshet.pipeline.sections.Pipeline;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.warehouse.Remodeling;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Starts from the data folder as a crash would leave it at each point of an apply. The warehouse lies in it too. */
class InterruptedChangeTest {
    private static final String BEFORE = """
            name: shop
            sources: {orders: {key: [id], columns: {id: int, amount: int}}}
            tables: {orders: {from: orders}}
            """;

    private static final String AFTER = """
            name: shop
            sources: {orders: {key: [id], columns: {id: int, note: text, amount: int}}}
            steps: {total: {from: orders, aggregate: {values: {amount: sum(amount)}}}}
            tables: {orders: {from: orders}, total: {from: total, group: sums}}
            """;

    @TempDir
    Path folder;

    private int images;

    @Test
    void aCrashLeavesTheOldPlanUntilTheChangeIsLoggedAndTheNewOneFromThenOn() throws Exception {
        Path data = folder.resolve("data");
        Path before = Files.writeString(folder.resolve("before.yaml"), BEFORE);
        Path after = Files.writeString(folder.resolve("after.yaml"), AFTER);
        Path more = Files.writeString(folder.resolve("more.csv"), "id,amount\n1,5\n3,30\n");
        Invocation.of(
                        "load",
                        before,
                        "--data-dir",
                        data,
                        Files.writeString(folder.resolve("first.csv"), "id,amount\n1,10\n2,20\n"))
                .exitedWith(0);
        Deployment edited =
                new Deployment(Plan.of(Pipeline.read(after, Map.of())), new DataFolder(data), Optional.empty());
        ChangeRequest request = ChangeRequest.of(edited, List.of(), List.of(), false);
        PlanChange change = request.workOut(edited);

        List<Path> unlogged = new ArrayList<>();
        try (StagingArea old = StagingArea.forOneLoad(edited.under(change.before()))) {
            old.runtime()
                    .maintenance()
                    .change(new PlanChangeOrder(
                            request.id(),
                            change,
                            () -> imaging(edited, unlogged, "alter", "close"),
                            (source, sink) -> {}));
        }
        List<Path> logged = new ArrayList<>(List.of(image(data)));
        DurableFiles.deleteTree(data.resolve("state"));
        logged.add(image(data));
        for (String part : List.of("state", "plan")) {
            Files.move(data.resolve("next").resolve(part), data.resolve(part), StandardCopyOption.REPLACE_EXISTING);
        }
        logged.add(image(data));
        new PendingChange(data).finish(() -> imaging(edited, logged, "close"));

        assertThat(unlogged).hasSize(2);
        for (Path image : unlogged) {
            assertThat(Invocation.of("load", after, "--data-dir", image, more).failedWith(2))
                    .contains("freshet apply");
            Invocation.of("load", before, "--data-dir", image, more).exitedWith(0);
            assertThat(Invocation.rows(List.of(before, "--data-dir", image), "select sum(amount) from orders"))
                    .containsExactly("55");
        }
        Invocation.of("apply", after, "--data-dir", unlogged.get(1)).exitedWith(0);
        logged.add(unlogged.get(1));
        for (Path image : logged) {
            Invocation.of("load", after, "--data-dir", image, more).exitedWith(0);
            assertThat(Invocation.rows(
                            List.of(after, "--data-dir", image),
                            "select amount, (select sum(amount) from orders where note is null) from total"))
                    .containsExactly("55,55");
        }
    }

    /** The warehouse, which copies the data folder after each of these calls. */
    private Remodeling imaging(Deployment deployment, List<Path> copies, String... calls) {
        Remodeling real = deployment.remodeling();
        return (Remodeling) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Remodeling.class}, (proxy, method, arguments) -> {
                    Object result = method.invoke(real, arguments);
                    if (List.of(calls).contains(method.getName())) {
                        copies.add(image(deployment.folder().path()));
                    }
                    return result;
                });
    }

    private Path image(Path data) throws IOException {
        Path image = folder.resolve("image-" + ++images);
        try (Stream<Path> files = Files.walk(data)) {
            for (Path file : files.filter(entry -> !entry.startsWith(data.resolve("run")))
                    .toList()) {
                Files.copy(file, image.resolve(data.relativize(file)));
            }
        }
        return image;
    }
}
