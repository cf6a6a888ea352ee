package dev.freshet.warehouse.jdbc;

import static dev.freshet.warehouse.jdbc.Rig.keyless;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.warehouse.WarehouseException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedFileTest {
    /** The other process: it prints why it cannot open the file. */
    public static void main(String[] arguments) {
        try {
            JdbcWarehouse.openToQuery(new Rig(Setup.DUCKDB, Path.of(arguments[0])).settings(null, "shop"))
                    .close();
        } catch (WarehouseException e) {
            System.out.println(e.kind() + ": " + e.getMessage());
        }
    }

    @Test
    void anotherProcessIsToldThatTheFileIsInUse(@TempDir Path folder) throws Exception {
        try (Rig rig = new Rig(Setup.DUCKDB, folder)) {
            rig.start(keyless("sales", "id: int"));
            String java =
                    Path.of(System.getProperty("java.home"), "bin", "java").toString();

            Process other = new ProcessBuilder(
                            java,
                            "-cp",
                            System.getProperty("java.class.path"),
                            getClass().getName(),
                            folder.toString())
                    .redirectErrorStream(true)
                    .start();

            assertThat(new String(other.getInputStream().readAllBytes(), UTF_8))
                    .contains("OUTAGE: DuckDB at ", "is in use by another process");
        }
    }
}
