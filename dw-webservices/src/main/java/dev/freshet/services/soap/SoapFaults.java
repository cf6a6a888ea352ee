package dev.freshet.services.soap;

import com.sun.xml.ws.api.message.Message;
import dev.freshet.records.FreshetException;
import dev.freshet.records.FreshetException.Fault;
import dev.freshet.records.Heap;
import dev.freshet.records.Messages;
import dev.freshet.warehouse.WarehouseException;
import java.util.Locale;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Turns failures into SOAP faults and back. A fault has one line for people, and one word that tells a program what to do. */
public final class SoapFaults {
    private SoapFaults() {}

    public static Message toMessage(ServiceName service, FreshetException failure) {
        Heap.escalateIfRanOut(failure);
        boolean ours = failure instanceof WarehouseException || failure.fault() == Fault.ENVIRONMENT;
        Enum<?> problem = failure instanceof WarehouseException warehouse ? warehouse.kind() : failure.fault();
        // A message may quote users' text, and XML cannot carry every character.
        String reason = Messages.printable(failure.getMessage()).replaceAll("[\\p{Cs}\\x{FFFE}\\x{FFFF}]", "?");
        return PayloadWriter.fault(service, ours ? "Server" : "Client", reason, word(problem));
    }

    public static FreshetException toException(Message fault) throws XMLStreamException {
        String reason = "";
        String problem = "";
        for (XMLStreamReader in = fault.readPayload(); in.hasNext(); in.next()) {
            if (in.isStartElement() && in.getLocalName().equals("faultstring")) {
                reason = in.getElementText();
            } else if (in.isStartElement() && in.getLocalName().equals("problem")) {
                problem = in.getElementText();
            }
        }
        return toException(problem, Messages.printable(reason));
    }

    private static FreshetException toException(String problem, String reason) {

        for (WarehouseException.Kind kind : WarehouseException.Kind.values()) {
            if (word(kind).equals(problem)) {
                return new WarehouseException(kind, reason);
            }
        }
        for (Fault whose : Fault.values()) {
            if (word(whose).equals(problem)) {
                return new FreshetException(whose, reason);
            }
        }
        return new WarehouseException(WarehouseException.Kind.FATAL, reason);
    }

    /** The innermost cause's own words: libraries wrap them in several layers of class names. */
    public static String rootReason(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String reason = root.getMessage() == null ? root.getClass().getSimpleName() : root.getMessage();
        return Messages.printable(reason.replaceAll("\\s+", " "));
    }

    private static String word(Enum<?> problem) {
        return problem.name().toLowerCase(Locale.ROOT);
    }
}
