package dev.freshet.engine.flow;

import dev.freshet.records.bytes.ByteReader;
import dev.freshet.records.bytes.ByteWriter;
import dev.freshet.records.bytes.DamagedBytesException;

/**
 * Running sums over pairs (x, y), such as a block's rows and the time that it took: enough for means, variances and a
 * line of least squares. Unlike Commons Math's regression it can be stored. With no pairs, all figures are 0.
 */
public final class RegressionSums {
    /** Far above any real sum, and low enough that products of sums stay finite. */
    private static final double LARGEST_SUM = 1e40;

    private double count;
    private double x;
    private double y;
    private double xx;
    private double xy;
    private double yy;

    public void add(double newX, double newY) {
        count++;
        x += newX;
        y += newY;
        xx += newX * newX;
        xy += newX * newY;
        yy += newY * newY;
    }

    public void add(RegressionSums other) {
        count += other.count;
        x += other.x;
        y += other.y;
        xx += other.xx;
        xy += other.xy;
        yy += other.yy;
    }

    public double count() {
        return count;
    }

    public double sumX() {
        return x;
    }

    public double sumY() {
        return y;
    }

    public double sumXy() {
        return xy;
    }

    public double meanX() {
        return ratio(x, count);
    }

    public double meanY() {
        return ratio(y, count);
    }

    public double yPerX() {
        return ratio(y, x);
    }

    /** The mean of y where each pair counts x times: over rows, rather than over blocks. */
    public double weightedY() {
        return ratio(xy, x);
    }

    public double varianceX() {
        return Math.max(0, ratio(xx, count) - meanX() * meanX());
    }

    public double slope() {
        return xVaries() ? covariance() / varianceX() : 0;
    }

    /** The slope's standard error. It is infinite where the pairs say nothing of a slope. */
    public double slopeError() {
        return xVaries() && count > 2
                ? Math.sqrt(varianceAbout(slope()) / (count - 2) / varianceX())
                : Double.POSITIVE_INFINITY;
    }

    /** The variance of y about the line of this slope through the means. */
    public double varianceAbout(double slope) {
        double varianceY = ratio(yy, count) - meanY() * meanY();
        return Math.max(0, varianceY - 2 * slope * covariance() + slope * slope * varianceX());
    }

    public void write(ByteWriter out) {
        for (double sum : new double[] {count, x, y, xx, xy, yy}) {
            out.writeLong(Double.doubleToLongBits(sum));
        }
    }

    /** Reads a tally of pairs that were not negative. */
    public static RegressionSums read(ByteReader in) {
        RegressionSums tally = new RegressionSums();
        tally.count = readSum(in);
        tally.x = readSum(in);
        tally.y = readSum(in);
        tally.xx = readSum(in);
        tally.xy = readSum(in);
        tally.yy = readSum(in);
        return tally;
    }

    private boolean xVaries() {
        return varianceX() > 1e-9 * meanX() * meanX();
    }

    private double covariance() {
        return ratio(xy, count) - meanX() * meanY();
    }

    private static double ratio(double sum, double whole) {
        return whole == 0 ? 0 : sum / whole;
    }

    private static double readSum(ByteReader in) {
        double sum = Double.longBitsToDouble(in.readLong());
        if (!(sum >= 0 && sum <= LARGEST_SUM)) {
            throw new DamagedBytesException("a sum of " + sum + " cannot have been measured");
        }
        return sum;
    }
}
