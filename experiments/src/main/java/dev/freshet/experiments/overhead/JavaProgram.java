package dev.freshet.experiments.overhead;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.sleepycat.je.Database;
import com.sleepycat.je.DatabaseConfig;
import com.sleepycat.je.DatabaseEntry;
import com.sleepycat.je.Environment;
import com.sleepycat.je.EnvironmentConfig;
import com.sleepycat.je.LockMode;
import com.sleepycat.je.OperationStatus;
import dev.freshet.records.log.DurableFiles;
import dev.freshet.records.type.Schema;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.Source;
import dev.freshet.regulator.Transaction;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;

/** The Berkeley DB example again, on that store's Java Edition. */
final class JavaProgram implements AutoCloseable {
    private static final int ITEM_BYTES = 64;
    private static final int ON_HAND = 4;
    private static final int MOVEMENTS = 8;
    private static final int NAME = 12;

    private final Path folder;
    private final Environment environment;
    private final Database stock;
    private final int items;
    private final Random random;
    private ByteBuffer item = ByteBuffer.allocate(ITEM_BYTES);
    private int nameBytes;

    /** Where its changes go. */
    record Capture(FlowRegulator regulator, Source source, Transaction transaction) {
        static Capture of(FlowRegulator regulator) {
            Schema columns = Schema.parse("id: int not null", "on_hand: int", "movements: int", "name: varchar(52)");
            return new Capture(regulator, regulator.source("from_java", columns, "id"), regulator.begin());
        }
    }

    JavaProgram(Path folder, int items) throws IOException {
        this.folder = Files.createDirectories(folder);
        this.environment = new Environment(folder.toFile(), new EnvironmentConfig().setAllowCreate(true));
        this.stock = environment.openDatabase(null, "stock", new DatabaseConfig().setAllowCreate(true));
        this.items = items;
        this.random = new Random(items);
    }

    /** Books one movement in the store. */
    void move() {
        int id = random.nextInt(items);
        var key =
                new DatabaseEntry(ByteBuffer.allocate(Integer.BYTES).putInt(id).array());
        var value = new DatabaseEntry();
        boolean found = stock.get(null, key, value, LockMode.DEFAULT) == OperationStatus.SUCCESS;
        byte[] name = ("Item number " + id).getBytes(US_ASCII);
        nameBytes = name.length;
        item = found ? ByteBuffer.wrap(value.getData()) : ByteBuffer.allocate(ITEM_BYTES);
        item.putInt(0, id)
                .putInt(ON_HAND, item.getInt(ON_HAND) + random.nextInt(-5, 10))
                .putInt(MOVEMENTS, item.getInt(MOVEMENTS) + 1)
                .put(NAME, name);
        stock.put(null, key, new DatabaseEntry(item.array()));
    }

    /** Hands over the item that was moved last. */
    void capture(Capture to) {
        to.transaction()
                .row(to.source())
                .putLong(item.getInt(0))
                .putLong(item.getInt(ON_HAND))
                .putLong(item.getInt(MOVEMENTS))
                .putBytes(item.array(), NAME, NAME + nameBytes)
                .insert();
        to.transaction().commit();
    }

    @Override
    public void close() throws IOException {
        stock.close();
        environment.close();
        DurableFiles.deleteTree(folder);
    }
}
