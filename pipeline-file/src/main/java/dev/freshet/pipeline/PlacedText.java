package dev.freshet.pipeline;

/**
 * A name, a value or an expression, and where the user wrote it.
 *
 * @param textOffset the columns from the place to the first character, such as for a quote. It is negative where the
 *     text does not line up with the file
 */
public record PlacedText(String text, Place place, int textOffset) {
    public PipelineException error(String message) {
        return place.error(message);
    }

    /** An error that points into the text, as at a word of an expression. */
    public PipelineException errorAt(int index, String message) {
        int shift = textOffset < 0 ? 0 : textOffset + Math.max(0, index);
        return new Place(place.file(), place.line(), place.column() + shift).error(message);
    }

    /** Other text in the same place. */
    public PlacedText withText(String other) {
        return new PlacedText(other, place, -1);
    }

    @Override
    public String toString() {
        return text;
    }
}
