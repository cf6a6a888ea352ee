package dev.freshet.formats.input;

import dev.freshet.records.spec.FileFormat;
import java.util.function.UnaryOperator;

/** A file that could be read in two ways, until a setting says which. */
public final class SettingNeededException extends UnusableFileException {
    private final UnaryOperator<FileFormat> likelier;

    /** The reason spells the setting out, and {@code likelier} gives a format the likelier of its values. */
    public SettingNeededException(String reason, UnaryOperator<FileFormat> likelier) {
        super(reason);
        this.likelier = likelier;
    }

    public FileFormat withLikelierSetting(FileFormat format) {
        return likelier.apply(format);
    }
}
