package dev.freshet.connectors.mysql;

import dev.freshet.connectors.agent.Cursors;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the staging area keeps of one server: the place in its binlog, then a mark for each table. */
record BinlogCursor(BinlogMark binlog, List<TableMark> tables) {
    static BinlogCursor parse(String text, String source) {
        List<String> words = Cursors.parse(text, source, Optional::of);
        return new BinlogCursor(
                words.stream().findFirst().flatMap(BinlogMark::parse).orElseThrow(() -> Cursors.damaged(text, source)),
                words.stream()
                        .skip(1)
                        .map(word -> TableMark.parse(word).orElseThrow(() -> Cursors.damaged(text, source)))
                        .toList());
    }

    String format() {
        return Cursors.format(
                Stream.concat(Stream.of(binlog.format()), tables.stream().map(TableMark::format))
                        .toList());
    }
}
