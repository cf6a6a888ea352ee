package dev.freshet.experiments.rig;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Dimension;
import java.awt.Font;
import java.awt.geom.Rectangle2D;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.NumberFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.batik.svggen.SVGGeneratorContext;
import org.apache.batik.svggen.SVGGraphics2D;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.plot.DefaultDrawingSupplier;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.DeviationRenderer;
import org.jfree.chart.title.LegendTitle;
import org.jfree.data.xy.YIntervalSeries;
import org.jfree.data.xy.YIntervalSeriesCollection;

/**
 * A grid of line charts with one legend, as SVG. A line joins medians, and its band spans the least and the greatest
 * run. There is no background, and all colours are middle tones, so it reads on a light page and on a dark one.
 *
 * @param panels row by row; all have the same lines, of which there are at most five
 */
public record SvgChart(String title, int columns, List<Panel> panels) {
    /** One of the charts. Its lines are by name, and their samples by x. */
    public record Panel(String title, String xLabel, String yLabel, Map<String, SortedMap<Double, RunSamples>> lines) {}

    private static final int PANEL_WIDTH = 280;
    private static final int PANEL_HEIGHT = 190;
    private static final int HEADING_HEIGHT = 50;
    private static final Font FONT = new Font(Font.SANS_SERIF, Font.PLAIN, 12);
    private static final Font BOLD = FONT.deriveFont(Font.BOLD);
    private static final Color INK = new Color(0x7a828c);
    private static final Color GRID = new Color(0x407a828c, true);
    private static final List<Color> COLOURS = List.of(
            new Color(0x2f81f7), new Color(0xd9730d), new Color(0x1a9e77), new Color(0xb05fd3), new Color(0xe0475b));

    public void write(Path file) throws IOException {
        SVGGraphics2D svg = newCanvas();
        int width = columns * PANEL_WIDTH;
        int rows = (panels.size() + columns - 1) / columns;
        svg.setSVGCanvasSize(new Dimension(width, HEADING_HEIGHT + rows * PANEL_HEIGHT));
        drawHeading(svg, width);
        for (int i = 0; i < panels.size(); i++) {
            int row = i / columns;
            JFreeChart chart = new JFreeChart(panels.get(i).title(), BOLD, plot(panels.get(i)), false);
            chart.getTitle().setPaint(INK);
            chart.setBackgroundPaint(null);
            chart.draw(
                    svg,
                    new Rectangle2D.Double(
                            i % columns * PANEL_WIDTH, HEADING_HEIGHT + row * PANEL_HEIGHT, PANEL_WIDTH, PANEL_HEIGHT));
        }
        StringWriter text = new StringWriter();
        svg.stream(text, false);
        Files.createDirectories(file.toAbsolutePath().getParent());
        // Batik's indentation is a good part of the file.
        Files.writeString(file, text.toString().replaceAll("\\s*\\R\\s*", "\n"));
    }

    private void drawHeading(SVGGraphics2D svg, int width) {
        svg.setFont(BOLD.deriveFont(14f));
        svg.setPaint(INK);
        svg.drawString(title, (width - svg.getFontMetrics().stringWidth(title)) / 2, 18);
        LegendTitle legend = new LegendTitle(plot(panels.get(0)));
        legend.setItemFont(FONT);
        legend.setItemPaint(INK);
        double legendWidth = legend.arrange(svg).width;
        legend.draw(svg, new Rectangle2D.Double((width - legendWidth) / 2, 26, legendWidth, HEADING_HEIGHT - 26));
    }

    private static XYPlot plot(Panel panel) {
        YIntervalSeriesCollection lines = new YIntervalSeriesCollection();
        DeviationRenderer renderer = new DeviationRenderer(true, true);
        renderer.setAlpha(0.15f);
        panel.lines().forEach((name, points) -> {
            int index = lines.getSeriesCount();
            YIntervalSeries line = new YIntervalSeries(name);
            points.forEach((x, y) -> line.add(x, y.median(), y.least(), y.greatest()));
            lines.addSeries(line);
            renderer.setSeriesPaint(index, COLOURS.get(index));
            renderer.setSeriesFillPaint(index, COLOURS.get(index));
            renderer.setSeriesShape(index, DefaultDrawingSupplier.DEFAULT_SHAPE_SEQUENCE[index]);
            renderer.setSeriesStroke(index, new BasicStroke(1.5f));
        });
        NumberAxis x = axis(panel.xLabel());
        x.setAutoRangeIncludesZero(false);
        XYPlot plot = new XYPlot(lines, x, axis(panel.yLabel()), renderer);
        plot.setBackgroundPaint(null);
        plot.setOutlineVisible(false);
        plot.setDomainGridlinesVisible(false);
        plot.setRangeGridlinePaint(GRID);
        plot.setRangeGridlineStroke(new BasicStroke(1));
        return plot;
    }

    private static NumberAxis axis(String label) {
        NumberAxis axis = new NumberAxis(label);
        axis.setNumberFormatOverride(NumberFormat.getNumberInstance(Locale.ROOT));
        axis.setUpperMargin(0.08);
        axis.setLabelFont(FONT);
        axis.setLabelPaint(INK);
        axis.setTickLabelFont(FONT);
        axis.setTickLabelPaint(INK);
        axis.setTickMarksVisible(false);
        axis.setAxisLinePaint(INK);
        return axis;
    }

    private static SVGGraphics2D newCanvas() {
        try {
            SVGGeneratorContext context = SVGGeneratorContext.createDefault(DocumentBuilderFactory.newDefaultInstance()
                    .newDocumentBuilder()
                    .newDocument());
            context.setComment(null);
            context.setPrecision(2);
            return new SVGGraphics2D(context, false);
        } catch (ParserConfigurationException e) {
            throw new IllegalStateException("the JDK's own XML parser is missing", e);
        }
    }
}
