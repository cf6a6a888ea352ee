package dev.freshet.flink.embedded;

import dev.freshet.records.log.DurableFiles;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import org.apache.flink.core.fs.FSDataOutputStream;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.FileSystemFactory;
import org.apache.flink.core.fs.Path;
import org.apache.flink.core.fs.local.LocalDataOutputStream;
import org.apache.flink.core.fs.local.LocalFileStatus;
import org.apache.flink.core.fs.local.LocalFileSystem;
import org.apache.flink.core.fs.local.LocalRecoverableWriter;

/**
 * The state folder, as a file system of Flink's. On Flink's own local one a checkpoint names its files by absolute
 * paths, so a data folder could not be moved or copied; and they are not synced, so a power cut could undo a checkpoint
 * whose commit stands.
 */
public final class FolderFileSystem extends LocalFileSystem {
    static final String SCHEME = "freshet-state";

    private static volatile java.nio.file.Path root = java.nio.file.Path.of("");

    /** Flink finds it as a service. */
    public static final class Factory implements FileSystemFactory {
        @Override
        public String getScheme() {
            return SCHEME;
        }

        @Override
        public FileSystem create(URI address) {
            return new FolderFileSystem();
        }
    }

    /** Flink has one file system of each name in a process, so one folder is in use at a time. */
    static void mount(java.nio.file.Path folder) {
        root = folder.toAbsolutePath();
    }

    @Override
    public URI getUri() {
        return URI.create(SCHEME + ":///");
    }

    @Override
    public File pathToFile(Path path) {
        return new File(root.toFile(), path.getPath());
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        super.getFileStatus(path);
        return new LocalFileStatus(pathToFile(path), this) {
            @Override
            public Path getPath() {
                return path;
            }
        };
    }

    @Override
    public FSDataOutputStream create(Path path, WriteMode mode) throws IOException {
        super.create(path, mode).close();
        File file = pathToFile(path);
        return new LocalDataOutputStream(file) {
            private boolean closed;

            @Override
            public void close() throws IOException {
                if (!closed) {
                    closed = true;
                    flush();
                    sync();
                    super.close();
                    DurableFiles.syncFolder(file.getParentFile().toPath());
                }
            }
        };
    }

    /** Flink writes a checkpoint's last file through this, under another name that it changes once that is synced. */
    @Override
    public LocalRecoverableWriter createRecoverableWriter() {
        return new LocalRecoverableWriter(this);
    }
}
