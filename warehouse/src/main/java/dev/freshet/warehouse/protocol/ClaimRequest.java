package dev.freshet.warehouse.protocol;

import dev.freshet.records.spec.TableSpec;
import dev.freshet.warehouse.part.PartCodec;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;

/**
 * Who asks to write a group.
 *
 * @param logEnd the last position in its log
 * @param tables for each table of the group, a fingerprint of its columns, its key and the way it is written
 */
public record ClaimRequest(String pipeline, String group, String logId, long logEnd, Map<String, Long> tables) {
    public static ClaimRequest of(
            String pipeline, String group, String logId, long logEnd, Collection<TableSpec> tables) {
        Map<String, Long> fingerprints = new TreeMap<>();
        tables.forEach(table -> fingerprints.put(table.name(), new PartCodec(table).fingerprint()));
        return new ClaimRequest(pipeline, group, logId, logEnd, fingerprints);
    }
}
