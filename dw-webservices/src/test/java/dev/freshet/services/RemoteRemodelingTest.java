package dev.freshet.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.records.pack.RowPack;
import dev.freshet.records.spec.TableSpec;
import dev.freshet.services.client.ServicesClient;
import dev.freshet.warehouse.Claim;
import dev.freshet.warehouse.DatabaseSettings;
import dev.freshet.warehouse.Part;
import dev.freshet.warehouse.Remodeling;
import dev.freshet.warehouse.Warehouse;
import dev.freshet.warehouse.jdbc.JdbcWarehouse;
import dev.freshet.warehouse.part.FoldedParts;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemoteRemodelingTest {
    private static final TableSpec SALES = Samples.SALES;

    @Test
    void aTableOfManyPartsIsFilledSwappedInAndReadBack(@TempDir Path folder) {
        DatabaseSettings contents = Samples.warehouse(folder, List.of(SALES));
        List<RowPack> rows = List.of(Samples.sales(0, 70_000), Samples.sales(70_000, 70_000));
        List<Part> parts = FoldedParts.fold(SALES, rows).toList();
        assertThat(parts).hasSizeGreaterThan(1);
        try (Warehouse warehouse = JdbcWarehouse.open(contents);
                TableServices services =
                        TableServices.start(warehouse, contents, ServiceSettings.local(folder, ZoneOffset.UTC, null))) {
            ServicesClient client = new ServicesClient(services.address(), null, null);
            Claim claim = warehouse.claim(SALES.group(), Samples.LOG_ID, 0);
            Remodeling remote = client.remodeling(contents);
            assertThat(remote.claims()).containsExactly(claim);

            remote.createShadow(SALES, Optional.of(SALES), true, true);
            remote.fillShadow(SALES, parts);
            assertThat(remote.holdsRows(SALES)).isFalse();
            remote.settle(new Remodeling.Settlement(
                    Samples.LOG_ID, 0, Map.of("sales", SALES.group()), List.of(), List.of("sales"), List.of()));

            List<List<Object>> read = new ArrayList<>();
            remote.read(SALES, pack -> read.addAll(Samples.rows(pack)));
            assertThat(read).isEqualTo(Samples.rows(Samples.sales(0, 140_000)));

            Remodeling stranger =
                    client.remodeling(new DatabaseSettings(null, null, null, folder, "other", List.of(), List.of(), 1));
            assertThatThrownBy(() -> stranger.dropShadow("sales"))
                    .hasMessageContaining("the services run pipeline \"shop\", not \"other\"");
        }
    }
}
