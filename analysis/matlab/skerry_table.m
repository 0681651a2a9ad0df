function rows = skerry_table(path, name, varargin)
%SKERRY_TABLE  Reads a table of a Skerry record, also while its run goes on.
%   ROWS = SKERRY_TABLE(PATH, NAME) gives a struct of column vectors in their stored types (Octave
%   widens singles to doubles).
%   The fitnesses and means of a kind that has died out are NaN.
%   STRUCT2TABLE(ROWS) makes a MATLAB table of it. These pairs narrow it:
%
%     'generations', [FIRST LAST]   both included, counted from 0; or one generation
%     'islands', [0 2]              counted from 0
%     'kind', 'prey'
%     'columns', {'generation', 'mean_fitness'}
%
%   See also SKERRY_INFO, SKERRY_GENOME, SKERRY_PLOT.

parser = inputParser();
parser.FunctionName = 'skerry_table';
parser.addParameter('generations', [], @(g) isnumeric(g) && (numel(g) <= 2 || all(diff(g) == 1)));
parser.addParameter('islands', [], @isnumeric);
parser.addParameter('kind', '');
parser.addParameter('columns', {});
parser.parse(varargin{:});
options = parser.Results;
options.columns = reshape(cellstr(options.columns), 1, []);

info = skerry_info(path);
while true
    try
        rows = read_all(info, char(name), options);
        return
    catch failure
        % A run that is going may just have merged the parts that were being read.
        before = info.files;
        info = skerry_info(path);
        if isequal(before, info.files)
            rethrow(failure);
        end
    end
end
end

function rows = read_all(info, name, options)
filters = struct();
if ~isempty(options.islands)
    filters.island = options.islands;
end
if ~isempty(options.kind)
    filters.kind = kind_index(info, options.kind);
end
keys = fieldnames(filters)';
has_means = strcmp(name, 'generations');
extra = {};
if ~isempty(options.columns)
    extra = reshape(setdiff([keys repmat({'count'}, 1, has_means)], options.columns), 1, []);
end

pieces = cell(size(info.files));
for f = 1:numel(info.files)
    if ~isfile(info.files{f})
        error('skerry:missing', 'cannot read %s: its part %s is missing', info.file, info.files{f});
    end
    piece = read_rows(info.files{f}, name, [options.columns extra], options.generations);
    for key = keys
        keep = ismember(double(piece.(key{1})), double(filters.(key{1})));
        piece = structfun(@(values) reshape(values(keep), [], 1), piece, 'UniformOutput', false);
    end
    if has_means
        piece = without_means_of_none(piece);
    end
    pieces{f} = rmfield(piece, extra);
end
pieces = [pieces{:}];
for column = fieldnames(pieces)'
    rows.(column{1}) = vertcat(pieces.(column{1}));
end
end

function rows = without_means_of_none(rows)
% The record stores them as 0.
for column = fieldnames(rows)'
    if isfield(rows, 'count') && ~isempty(regexp(column{1}, '^mean_|_fitness$', 'once'))
        rows.(column{1})(rows.count == 0) = NaN;
    end
end
end
