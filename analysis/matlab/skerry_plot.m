function drawn = skerry_plot(path, name, file)
%SKERRY_PLOT  Draws one of a run's main figures, with a panel per kind.
%   SKERRY_PLOT(PATH, NAME) draws 'counts', 'fitness', 'survivors', 'complexity', 'species', 'diversity',
%   'network' or 'trajectories'. A line is the mean over islands, and a pale band their range. Fitness and
%   complexity leave out the islands on which the kind has died out.
%   SKERRY_PLOT(PATH, NAME, FILE) saves it instead, in the format of FILE's ending: png, svg or pdf.
%
%   See also SKERRY_TABLE, SKERRY_GENOME.

curves = struct( ...
    'counts', {{'generations', 'individuals', 'alive', 'born'}}, ...
    'fitness', {{'generations', 'fitness', 'mean_fitness', 'best_fitness'}}, ...
    'survivors', {{'generations', 'alive at the end', 'alive'}}, ...
    'complexity', {{'generations', 'nodes + enabled links', 'mean_complexity'}}, ...
    'species', {{'generations', 'species', 'species'}}, ...
    'diversity', {{'diversity', 'compatibility distance', 'within', 'between'}});
name = char(name);
known = [fieldnames(curves)' {'network', 'trajectories'}];
if ~any(strcmp(name, known))
    error('skerry:figure', 'there is no figure %s; choose from %s', name, strjoin(known, ', '));
end
info = skerry_info(path);
if isfield(info.config, 'task') && any(strcmp(name, {'counts', 'survivors', 'trajectories'}))
    error('skerry:figure', '%s needs a world, but the run has the task %s and no world', name, info.config.task);
end
present = skerry_table(path, 'generations', 'columns', 'kind');
if strcmp(name, 'network')
    % A kind that has died out has no champion.
    logged = skerry_table(path, 'champions', 'columns', {'generation', 'kind'});
    present.kind = logged.kind(logged.generation == max(logged.generation));
end
kinds = info.kinds(unique(double(present.kind)) + 1);

visible = {'on', 'off'};
handle = figure('Visible', visible{1 + (nargin > 2)}, 'Position', [100 100 480 * numel(kinds) 380]);
for k = 1:numel(kinds)
    axes('Position', [(k - 0.84) / numel(kinds), 0.17, 0.78 / numel(kinds), 0.7]);
    hold('on');
    if strcmp(name, 'network')
        draw_network(skerry_genome(path, kinds{k}));
    elseif strcmp(name, 'trajectories')
        draw_trajectories(path, info, kinds{k});
    else
        curve = curves.(name);
        draw_curves(skerry_table(path, curve{1}, 'kind', kinds{k}), curve{2}, curve(3:end));
    end
    title(kinds{k}, 'Interpreter', 'none');
end
if nargin > 2
    [~, ~, ending] = fileparts(char(file));
    inches = [5 * numel(kinds) 4];
    set(handle, 'PaperUnits', 'inches', 'PaperSize', inches, 'PaperPosition', [0 0 inches]);
    print(handle, char(file), ['-d' device(lower(ending(2:end)))]);
    close(handle);
elseif nargout > 0
    drawn = handle;
end
end

function name = device(name)
% With no display Octave draws through gnuplot, where the plain png and pdf devices need Ghostscript.
if exist('OCTAVE_VERSION', 'builtin') && strcmp(graphics_toolkit(), 'gnuplot') && any(strcmp(name, {'png', 'pdf'}))
    name = [name 'cairo'];
end
end

function colour = palette(n)
% Blue and vermilion, which the colour-blind tell apart.
colours = [0 114 178; 213 94 0] / 255;
colour = colours(n, :);
end

function draw_curves(rows, label, columns)
if isempty(rows.generation)
    error('skerry:empty', 'the record has no rows for that figure yet');
end
span = double([min(rows.generation) max(rows.generation)]);
defined = ~isnan(double(rows.(columns{1})));
if ~any(defined)
    text(0.5, 0.5, 'died out', 'HorizontalAlignment', 'center');
    return
end
rows = structfun(@(values) values(defined), rows, 'UniformOutput', false);
[generations, ~, group] = unique(double(rows.generation));
over_islands = @(c, how) accumarray(group(:), double(rows.(columns{c})), [], how);
for c = 1:numel(columns)
    fill([generations; flipud(generations)], [over_islands(c, @min); flipud(over_islands(c, @max))], ...
        0.8 + 0.2 * palette(c), 'EdgeColor', 'none');
end
curves = arrayfun(@(c) plot(generations, over_islands(c, @mean), 'Color', palette(c), 'LineWidth', 3 / c^1.5), ...
    1:numel(columns), 'UniformOutput', false);
if numel(columns) > 1
    ylim(ylim() + [0 0.25 * diff(ylim())]); % room for the legend
    legend([curves{:}], strrep(columns, '_', ' '), 'Location', 'northwest');
end
if diff(span) > 0
    xlim(span);
end
xlabel('generation');
ylabel(label);
end

function draw_network(genome)
% A node stands as far right as the longest path into it. Negative weights are dotted.
[from, to, weight] = find(genome.weights);
sources = double(genome.inputs) + 1;
outputs = sources + (1:double(genome.outputs));
x = double((1:numel(genome.nodes))' > sources);
for pass = 1:numel(x)
    x = max(x, accumarray(to, x(from) + 1, size(x), @max));
end
x(outputs) = 0;
x(outputs) = max(x) + 1;
y = zeros(size(x));
for layer = unique(x)'
    y(x == layer) = 1 - ((1:sum(x == layer)) - 0.5) / sum(x == layer);
end
styles = {'-', ':'};
for i = 1:numel(weight)
    side = 1 + (weight(i) < 0);
    plot(x([from(i) to(i)]), y([from(i) to(i)]), styles{side}, 'Color', palette(side), ...
        'LineWidth', 0.3 + 2.5 * abs(weight(i)) / max(abs(weight)));
end
plot(x, y, 'ko', 'MarkerFaceColor', 'w');
axis([-0.1 max(x) + 0.1 0 1]);
axis('off');
end

function draw_trajectories(path, info, kind)
% The first creatures of the first island that has ticks, in the last generation that has.
logged = skerry_table(path, 'ticks', 'columns', 'generation');
if isempty(logged.generation)
    error('skerry:empty', 'the record has no ticks; skerry replay writes them for any generation');
end
rows = skerry_table(path, 'ticks', 'generations', logged.generation(end), 'kind', kind);
for agent = 0:min(max(rows.agent), 7)
    own = rows.agent == agent & rows.island == rows.island(1);
    x = rows.x(own);
    y = rows.y(own);
    plot(x(end), y(end), 'o', 'Color', palette(1), 'MarkerFaceColor', palette(1));
    x([false; abs(diff(x)) > info.config.grid_width / 2 | abs(diff(y)) > info.config.grid_height / 2]) = NaN;
    plot(x, y, 'Color', palette(1));
end
axis('equal', 'ij');
axis([0 info.config.grid_width 0 info.config.grid_height]);
xlabel('x (pixels)');
ylabel('y (pixels)');
end
