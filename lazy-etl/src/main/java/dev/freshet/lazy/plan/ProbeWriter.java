package dev.freshet.lazy.plan;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Writes the query on metadata that finds the records which one scan may need. */
final class ProbeWriter {
    /** Joins are followed this many times in all; the rest of them are ignored. */
    private static final int MAX_JOINS = 16;

    private final DuckParser parser;
    private final List<TableScan> scans;
    private int joins;

    private ProbeWriter(DuckParser parser, List<TableScan> scans) {
        this.parser = parser;
        this.scans = scans;
    }

    static String of(TableScan scan, List<TableScan> scans, DuckParser parser) throws SQLException {
        return records(scan.table, scan.alias, new ProbeWriter(parser, scans).condition(scan, Set.of()));
    }

    static String ofAll(LazyTable table) {
        return records(table, "s", MetadataFilter.ALWAYS);
    }

    private static String records(LazyTable table, String alias, String condition) {
        return "SELECT file_id, record_offset, record_length FROM " + table.metadataRelation() + " AS " + alias
                + " WHERE " + condition;
    }

    private String condition(TableScan scan, Set<TableScan> around) throws SQLException {
        List<String> parts = new ArrayList<>();
        MetadataFilter alone = new MetadataFilter(parser, Map.of(scan.alias, scan));
        for (AstNode term : scan.conditions) {
            parts.add(alone.of(term, true));
        }
        Set<TableScan> taken = new HashSet<>(around);
        taken.add(scan);
        for (TableScan partner : scans) {
            List<AstNode> links = scan.conditions.stream()
                    .filter(term -> mentions(term, scan) && mentions(term, partner))
                    .toList();
            if (!links.isEmpty() && !taken.contains(partner) && joins++ < MAX_JOINS) {
                parts.add(hasPartner(scan, partner, links, taken));
            }
        }
        return MetadataFilter.all(parts);
    }

    private String hasPartner(TableScan scan, TableScan partner, List<AstNode> links, Set<TableScan> taken)
            throws SQLException {
        MetadataFilter together = new MetadataFilter(parser, Map.of(scan.alias, scan, partner.alias, partner));
        List<String> parts = new ArrayList<>();
        for (AstNode link : links) {
            parts.add(together.of(link, true));
        }
        String link = MetadataFilter.all(parts);
        String own = condition(partner, taken);
        // Pairing every record with every other would be slow, and would spare next to none.
        if (link.equals(MetadataFilter.ALWAYS) || (own.equals(MetadataFilter.ALWAYS) && partner.table.hasData())) {
            return MetadataFilter.ALWAYS;
        }
        return "EXISTS (SELECT 1 FROM " + partner.table.metadataRelation() + " AS " + partner.alias + " WHERE "
                + MetadataFilter.all(List.of(own, link)) + ")";
    }

    private static boolean mentions(AstNode term, TableScan scan) {
        return ScanTerms.leaves(term)
                .anyMatch(leaf -> leaf.names("column_names").indexOf(scan.alias) == 0);
    }
}
