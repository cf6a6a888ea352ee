package dev.freshet.lazy.plan;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Writes the query on metadata that finds the records which one scan may need. */
final class Probe {
    /** Joins are followed this many times in all; the rest of them are ignored. */
    private static final int MAX_JOINS = 16;

    private final Parser parser;
    private final List<Scan> scans;
    private int joins;

    private Probe(Parser parser, List<Scan> scans) {
        this.parser = parser;
        this.scans = scans;
    }

    static String of(Scan scan, List<Scan> scans, Parser parser) throws SQLException {
        return records(scan.table, scan.alias, new Probe(parser, scans).condition(scan, Set.of()));
    }

    static String ofAll(Table table) {
        return records(table, "s", Relaxation.ALWAYS);
    }

    private static String records(Table table, String alias, String condition) {
        return "SELECT file_id, record_offset, record_length FROM " + table.standIn() + " AS " + alias + " WHERE "
                + condition;
    }

    private String condition(Scan scan, Set<Scan> around) throws SQLException {
        List<String> parts = new ArrayList<>();
        Relaxation alone = new Relaxation(parser, Map.of(scan.alias, scan));
        for (Node term : scan.conditions) {
            parts.add(alone.of(term, true));
        }
        Set<Scan> taken = new HashSet<>(around);
        taken.add(scan);
        for (Scan partner : scans) {
            List<Node> links = scan.conditions.stream()
                    .filter(term -> mentions(term, scan) && mentions(term, partner))
                    .toList();
            if (!links.isEmpty() && !taken.contains(partner) && joins++ < MAX_JOINS) {
                parts.add(hasPartner(scan, partner, links, taken));
            }
        }
        return Relaxation.all(parts);
    }

    private String hasPartner(Scan scan, Scan partner, List<Node> links, Set<Scan> taken) throws SQLException {
        Relaxation together = new Relaxation(parser, Map.of(scan.alias, scan, partner.alias, partner));
        List<String> parts = new ArrayList<>();
        for (Node link : links) {
            parts.add(together.of(link, true));
        }
        String link = Relaxation.all(parts);
        String own = condition(partner, taken);
        // Pairing every record with every other would be slow, and would spare next to none.
        if (link.equals(Relaxation.ALWAYS) || (own.equals(Relaxation.ALWAYS) && partner.table.hasData())) {
            return Relaxation.ALWAYS;
        }
        return "EXISTS (SELECT 1 FROM " + partner.table.standIn() + " AS " + partner.alias + " WHERE "
                + Relaxation.all(List.of(own, link)) + ")";
    }

    private static boolean mentions(Node term, Scan scan) {
        return Terms.leaves(term).anyMatch(leaf -> leaf.names("column_names").indexOf(scan.alias) == 0);
    }
}
