package dev.freshet.lazy.store;

import dev.freshet.lazy.format.Packs;
import dev.freshet.records.Messages;
import dev.freshet.records.pack.RowPack;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * What a query needs of one file.
 *
 * @param length of all the records that it needs, in the file
 * @param missing the ascending offsets of those that the cache lacks
 */
record NeededRecords(
        FormatTables tables, FileListing.Entry file, int records, long length, long[] missing, long missingLength) {
    /** A file that no longer reads as it did when it was checked. */
    static final class StaleFileException extends IOException {
        final long fileId;

        StaleFileException(FileListing.Entry file, IOException cause) {
            super(file.uri() + ": " + Messages.reason(cause), cause);
            this.fileId = file.id();
        }
    }

    /** The rows of the missing records, as the cache would hold them. */
    Packs extract() throws IOException {
        try {
            file.requireUnchanged();
            return new Rows(tables.format.extract(file.path(), tables.data, missing));
        } catch (IOException e) {
            throw new StaleFileException(file, e);
        }
    }

    private final class Rows implements Packs {
        private final Packs extracted;

        Rows(Packs extracted) {
            this.extracted = extracted;
        }

        @Override
        public @Nullable RowPack next() throws IOException {
            try {
                RowPack pack = extracted.next();
                if (pack == null) {
                    file.requireUnchanged();
                    return null;
                }
                return FormatTables.withFileId(file.id(), pack, tables.rows);
            } catch (IOException e) {
                throw new StaleFileException(file, e);
            }
        }

        @Override
        public void close() throws IOException {
            extracted.close();
        }
    }
}
