package dev.freshet.formats;

import dev.freshet.formats.input.FileContent;
import dev.freshet.formats.input.FileSample;
import dev.freshet.formats.parquet.ParquetFile;
import dev.freshet.records.spec.FileFormat;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A file whose records can be read in order. They are its content, unless it is Parquet, which must be decoded first.
 *
 * @param parquet null for any other format
 */
public record OpenedFile(FileContent content, @Nullable ParquetFile parquet) implements AutoCloseable {
    /** Opens the same file each time. */
    interface Opener<T> {
        T open() throws IOException;
    }

    public static OpenedFile open(Path file, FileFormat format) throws IOException {
        return open(file.toString(), () -> Files.newInputStream(file), () -> ParquetFile.open(file), format);
    }

    /** The name may tell the syntax. */
    static OpenedFile open(String name, Opener<InputStream> bytes, Opener<ParquetFile> asParquet, FileFormat format)
            throws IOException {
        FileContent content = FileContent.open(name, bytes.open(), format);
        try {
            return new OpenedFile(content, content.isParquet() ? asParquet.open() : null);
        } catch (IOException | RuntimeException e) {
            content.close();
            throw e;
        }
    }

    public boolean isParquet() {
        return parquet != null;
    }

    /** Call it once. */
    public InputStream records() throws IOException {
        return parquet == null ? content.stream() : parquet.records();
    }

    public FileLayout detectLayout(FileSample sample, ReadSettings settings, Consumer<String> notices) {
        return parquet == null
                ? FileLayout.detect(sample, content, settings, notices)
                : FileLayout.ofParquet(sample, parquet.columns(), settings, notices);
    }

    long fileBytesRead() {
        return parquet == null ? content.fileBytesRead() : parquet.bytesRead();
    }

    @Override
    public void close() throws IOException {
        try (content) {
            if (parquet != null) {
                parquet.close();
            }
        }
    }
}
