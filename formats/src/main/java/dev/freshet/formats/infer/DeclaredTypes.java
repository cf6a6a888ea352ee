package dev.freshet.formats.infer;

import dev.freshet.formats.infer.InferredSource.InferredColumn;
import dev.freshet.formats.parquet.ParquetColumn;
import dev.freshet.formats.parquet.ParquetColumn.Trait;
import dev.freshet.records.type.Type;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** The types of columns in Parquet files, which declare them, so that no value needs a look. */
final class DeclaredTypes {

    private DeclaredTypes() {}

    /** The column that holds the values of all these files. */
    static InferredColumn column(String name, List<SurveyedFile> files, Consumer<String> warnings) {
        List<ParquetColumn> declared = files.stream()
                .map(file -> Objects.requireNonNull(file.declared().get(name)))
                .filter(column -> column.trait() != Trait.UNTYPED)
                .toList();
        if (declared.isEmpty()) {
            return new InferredColumn(name, Type.TEXT, InferredColumn.EMPTY);
        }
        List<Type> types = declared.stream().map(ParquetColumn::type).distinct().toList();
        Type type = types.stream().reduce(DeclaredTypes::common).orElseThrow();
        if (declared.stream().anyMatch(column -> column.trait() == Trait.ROUNDED)) {
            warnings.accept(
                    name + " has over " + Type.MAX_DECIMAL_DIGITS + " digits, and a double keeps only 15 of them");
        }
        return new InferredColumn(name, type, types.size() == 1 ? "as in the file" : "the files have " + types);
    }

    private static Type common(Type one, Type other) {
        if (one.isInteger() && other.isInteger()) {
            return Type.BIGINT;
        } else if (one.isExactNumber() && other.isExactNumber()) {
            int scale = Math.max(one.scale(), other.scale());
            int digits = Math.max(one.wholeDigits(), other.wholeDigits()) + scale;
            return Type.decimal(Math.min(digits, Type.MAX_DECIMAL_DIGITS), scale);
        }
        // A writer such as pandas makes doubles of whole numbers once one is missing.
        return one.isNumber() && other.isNumber() ? Type.DOUBLE : Type.TEXT;
    }
}
