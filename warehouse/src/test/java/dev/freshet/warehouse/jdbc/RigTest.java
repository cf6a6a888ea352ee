package dev.freshet.warehouse.jdbc;

import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.Part;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;

/** Gives each test a new rig, on the setup that its class is run with. */
abstract class RigTest {
    static final TableSpec ITEMS = Rig.keyed("items", List.of("id"), "id: int not null", "name: varchar(20)");
    static final TableSpec SALES = Rig.keyless("sales", "id: int", "note: text");

    @Parameter
    Setup setup;

    @TempDir
    Path folder;

    Rig rig;

    @BeforeEach
    void openRig() {
        rig = new Rig(setup, folder);
    }

    @AfterEach
    void closeRig() throws Exception {
        if (rig != null) {
            rig.close();
        }
    }

    static Part sales(int firstId) {
        return Part.ofInserts(SALES, Rig.filler(SALES, firstId).build());
    }
}
