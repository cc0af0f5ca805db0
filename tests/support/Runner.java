import java.io.*;
import java.lang.reflect.Method;
import java.net.URL;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Answers questions with Java's own engines. A request is a line of tab-separated fields: a
 * command, its argument and the subjects. Fields are UTF-16 in Base64, so any text survives.
 */
public class Runner {
    record Rule(boolean accept, Predicate<String> test) {}

    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; ) {
            List<String> fields = Arrays.stream(line.split("\t", -1)).map(Runner::decode).toList();
            List<String> answers;
            try {
                answers = answer(fields.get(0), fields.get(1), fields.subList(2, fields.size()));
            } catch (Exception | StackOverflowError error) {
                System.out.println("!" + encode(error.toString()));
                continue;
            }
            System.out.println(String.join("\t", answers.stream().map(Runner::encode).toList()));
        }
    }

    static List<String> answer(String command, String argument, List<String> subjects)
            throws Exception {
        return switch (command) {
            case "version" -> List.of("" + Runtime.version().feature());
            case "url" -> subjects.stream().map(Runner::parts).toList();
            case "replace" ->
                List.of(Pattern.compile(argument).matcher(subjects.get(0)).replaceAll(subjects.get(1)));
            case "time" -> List.of("" + secondsFor(ruleFile("find", argument), subjects));
            case "find", "full", "brics" -> verdicts(pattern(command, argument), subjects);
            case "regex-file" -> verdicts(ruleFile("find", argument), subjects);
            case "automaton-file" -> verdicts(ruleFile("brics", argument), subjects);
            default -> throw new IllegalArgumentException(command);
        };
    }

    static List<String> verdicts(Predicate<String> test, List<String> subjects) {
        return subjects.stream().map(subject -> test.test(subject) ? "+" : "-").toList();
    }

    static Predicate<String> pattern(String engine, String text) throws Exception {
        if (!engine.equals("brics")) {
            Pattern pattern = Pattern.compile(text);
            return engine.equals("find") ? pattern.asPredicate() : pattern.asMatchPredicate();
        }
        // By reflection, so that everything else runs without dk.brics.
        Class<?> syntax = Class.forName("dk.brics.automaton.RegExp");
        Object parsed = syntax.getConstructor(String.class).newInstance(text);
        Object automaton = syntax.getMethod("toAutomaton").invoke(parsed);
        Method run = automaton.getClass().getMethod("run", String.class);
        return subject -> {
            try {
                return (Boolean) run.invoke(automaton, subject);
            } catch (ReflectiveOperationException error) {
                throw new IllegalStateException(error);
            }
        };
    }

    static Predicate<String> ruleFile(String engine, String text) throws Exception {
        List<Rule> rules = new ArrayList<>();
        for (String line : text.lines().toList()) {
            if (line.startsWith("+") || line.startsWith("-")) {
                rules.add(new Rule(line.startsWith("+"), pattern(engine, line.substring(1))));
            } else if (!line.isEmpty() && !line.startsWith("#") && !line.startsWith(" ")) {
                throw new IOException("not a rule: " + line);
            }
        }
        return url -> {
            for (Rule rule : rules) {
                if (rule.test.test(url)) return rule.accept;
            }
            return false;
        };
    }

    /** The best pass of at least three, over at least a second and a half. */
    static double secondsFor(Predicate<String> test, List<String> subjects) {
        long best = Long.MAX_VALUE, opening = System.nanoTime(), accepted = 0;
        for (int pass = 0; pass < 3 || System.nanoTime() - opening < 1.5e9; pass++) {
            long start = System.nanoTime();
            for (String subject : subjects) accepted += test.test(subject) ? 1 : 0;
            best = Math.min(best, System.nanoTime() - start);
        }
        return accepted < 0 ? 0 : best / 1e9;
    }

    static String parts(String text) {
        try {
            URL url = new URL(text);
            return String.join("\uffff", url.getProtocol(), url.getHost(), url.getPath(), url.getFile());
        } catch (Exception error) {
            return "";
        }
    }

    static String decode(String field) {
        return ByteBuffer.wrap(Base64.getDecoder().decode(field)).asCharBuffer().toString();
    }

    static String encode(String text) {
        ByteBuffer bytes = ByteBuffer.allocate(2 * text.length());
        bytes.asCharBuffer().put(text);
        return Base64.getEncoder().encodeToString(bytes.array());
    }
}
