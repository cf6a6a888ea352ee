package dev.freshet.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ServerProcessTest {
    @ParameterizedTest
    @EnumSource
    void aKilledServerComesBackWithWhatItCommitted(Flavor flavor) {
        if (!ServerProcess.isInstalled(flavor)) {
            SharedServers.skip("no " + flavor + " server is on the PATH");
        }
        try (ServerProcess process = ServerProcess.start(flavor, "--max-connections=33", "--performance-schema=OFF")) {
            TestDatabase database = process.server().newDatabase();
            database.execute("CREATE TABLE t (n INT)", "INSERT INTO t VALUES (7)");

            process.kill();
            assertThatThrownBy(database::connect).isInstanceOf(SQLException.class);
            process.restart();

            assertThat(database.rows("SELECT n, @@max_connections FROM t")).containsExactly("7|33");
        }
    }
}
