function rows = skerry_csv(file)
%SKERRY_CSV  Reads a table that Skerry wrote as CSV: of behaviour, of descent, or of a tournament.
%   ROWS = SKERRY_CSV(FILE) gives a struct of column vectors. Numbers are doubles, with NaN for an empty
%   cell, and names are cell arrays of text. SKERRY-TABLE, of the Python package, writes such files.
%
%   See also SKERRY_TABLE.

file = char(file);
if ~isfile(file)
    error('skerry:missing', 'cannot read %s: it is missing', file);
end
handle = fopen(file, 'r');
names = textscan(strtrim(fgetl(handle)), '%q', 'Delimiter', ',', 'Whitespace', '');
names = names{1};
cells = textscan(handle, repmat('%q', 1, numel(names)), 'Delimiter', ',', 'Whitespace', '');
fclose(handle);

texts = {'treatment', 'baseline', 'path', 'digest', 'error', 'kind', 'run', 'opponent_run', 'world_run', ...
    'knocked_out', 'trait', 'patch', 'prey'};
if any(strcmp(names, 'patch'))
    texts{end + 1} = 'species'; % a run's have numbers, and a forecast's names
end
fields = matlab.lang.makeUniqueStrings(matlab.lang.makeValidName(regexprep(names, '^''', '', 'once')));
rows = struct();
for c = 1:numel(names)
    column = cells{c};
    column(end + 1:numel(cells{1}), 1) = {''}; % an empty last cell may be left off
    numbers = str2double(column);
    is_name = ~isempty(regexp(names{c}, '\.(kind|looks_like|name)$', 'once')); % as a sweep's factor
    if is_name || any(strcmp(names{c}, texts)) || any(isnan(numbers) & ~cellfun(@isempty, column))
        rows.(fields{c}) = regexprep(column, '^''', '', 'once');
    else
        rows.(fields{c}) = numbers;
    end
end
end
