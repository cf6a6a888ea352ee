import dev.freshet.records.type.Schema;
import dev.freshet.regulator.FlowRegulator;
import dev.freshet.regulator.Source;
import dev.freshet.regulator.Transaction;
import java.nio.file.Path;

/** Takes a spool, an address, and numbers to commit, each with itself as the cursor. */
class SendNumbers {
    public static void main(String[] arguments) {
        try (FlowRegulator regulator = FlowRegulator.builder("till", Path.of(arguments[0]))
                        .to(arguments[1])
                        .open();
                Transaction transaction = regulator.begin()) {
            Source numbers = regulator.source("from_java", Schema.parse("n: int"));
            for (int i = 2; i < arguments.length; i++) {
                transaction.insert(numbers, Integer.parseInt(arguments[i]));
                transaction.cursor(arguments[i]).commit();
            }
        }
    }
}
